#[gdextest::test]
fn doubles() {
    assert_eq!(super::Rules::double(3), 6);
}
