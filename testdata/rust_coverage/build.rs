fn main() {
    assert_eq!(sums::add(1, 1), 2);
}
