function mandelbrot(size) {
  var total = 0;
  for (var y = 0; y < size; y++) {
    var ci = 2.0 * y / size - 1.0;
    for (var x = 0; x < size; x++) {
      var cr = 2.0 * x / size - 1.5, zr = 0.0, zi = 0.0, i = 0;
      while (i < 50 && zr * zr + zi * zi <= 4.0) {
        var t = zr * zr - zi * zi + cr;
        zi = 2.0 * zr * zi + ci;
        zr = t;
        i += 1;
      }
      total += i;
    }
  }
  return total;
}
puts(mandelbrot(400));
