function main() {
  var seed = 5, parts = "ka lo mi ren tu sha vo ne pri dal ex um ri go ba zen".split(" "), vocabulary = [], lines = [];
  function roll(n) { seed = seed * 48271 % 2147483647; return seed % n; }
  for (var i = 0; i < 4096; i++) vocabulary.push(parts[i % 16] + parts[(i >> 4) % 16] + parts[i >> 8]);
  for (i = 0; i < 4000; i++) {
    var words = [];
    for (var j = 0; j < 12; j++) words.push(vocabulary[roll(1 + roll(4096))]);
    var text = words.join(" ");
    lines.push(text[0].toUpperCase() + text.slice(1));
  }
  var counts = new Map(), pairs = new Map();
  for (var round = 0; round < 8; round++) {
    for (var line of lines) {
      var previous = null;
      for (var word of line.toLowerCase().split(" ")) {
        counts.set(word, (counts.get(word) || 0) + 1);
        if (previous) {
          var key = previous + " " + word;
          pairs.set(key, (pairs.get(key) || 0) + 1);
        }
        previous = word;
      }
    }
  }
  function most(table) { var best = 0; table.forEach(function (n) { if (n > best) best = n; }); return best; }
  [counts.size, pairs.size, most(counts), most(pairs)].forEach(function (n) { puts(n); });
}
main();
