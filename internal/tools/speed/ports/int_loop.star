def churn(n):
    sum = 0
    for i in range(n):
        sum = (sum + i * 3) % 1000003
        if i & 7 == 0:
            sum += 1
    return sum

puts(churn(12000000))
