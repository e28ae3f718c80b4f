extends _BASE_
