const NUMBER: int = 1
