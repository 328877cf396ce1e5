function churn(n) {
  var sum = 0;
  for (var i = 0; i < n; i++) {
    sum = (sum + i * 3) % 1000003;
    if ((i & 7) === 0) sum += 1;
  }
  return sum;
}
puts(churn(12000000));
