number = 3
loop { number *= number }
