function counter(step) { var count = 0; return function () { return count += step; }; }
function twice(x, f) { return f(f(x)); }
function main() {
  var numbers = [], total = 0;
  for (var n = 1; n <= 1000; n++) numbers.push(n);
  for (var round = 0; round < 1300; round++) {
    numbers.forEach(function (n) { total += n; });
    total += numbers.map(function (n) { return n + round; }).filter(function (n) { return n % 3 === 0; })
      .reduce(function (a, n) { return a + n; }, 0);
    var tick = counter(round);
    for (var i = 0; i < 500; i++) total += tick() + twice(i, function (v) { return v + 1; });
    numbers.some(function (n, i) { if (i > 400) return true; total -= n; return false; });
    total %= 1000000007;
  }
  return total;
}
puts(main());
