class_name Rules

const NUMBER: int = 1
