#error number 1
