pub fn add(left: i64, right: i64) -> i64 {
    left + right // hits 5
}

pub fn unused() -> i64 {
    add(0, 0) // hits 0
}
