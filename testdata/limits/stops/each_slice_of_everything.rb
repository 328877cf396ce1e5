(1..).each_slice(2**40) {}
