module Minitest
  # Times a block at several sizes, and checks how well the times fit a curve.
  class Benchmark < Test
    class << self
      def runnable_methods = methods_matching(/\Abench_/).sort - %w[bench_range]
      def bench_range = bench_exp(1, 10_000)
      def bench_linear(min, max, step = 10) = (min..max).step(step).to_a
      def bench_exp(min, max, base = 10) = (Math.log(min, base).round(6).to_i..Math.log(max, base).round(6).to_i).map { base**it }
      def io = $stdout
    end

    def io = self.class.io

    def assert_performance(validation)
      sizes = self.class.bench_range
      io.print name
      times = sizes.map do |size|
        started = Process.clock_gettime(Process::CLOCK_MONOTONIC)
        yield size
        (Process.clock_gettime(Process::CLOCK_MONOTONIC) - started).tap { io.print format("\t%9.6f", it) }
      end
      io.puts
      validation.call(sizes, times)
    end

    def assert_performance_constant(threshold = 0.99, &)
      level = proc { |sizes, times| fit_linear(sizes, times).tap { assert_in_delta 0, it[1], 1 - threshold } }
      assert_performance(level, &)
    end

    def assert_performance_linear(threshold = 0.99, &) = assert_performance(validation_for_fit(:linear, threshold), &)
    def assert_performance_power(threshold = 0.99, &) = assert_performance(validation_for_fit(:power, threshold), &)
    def assert_performance_exponential(threshold = 0.99, &) = assert_performance(validation_for_fit(:exponential, threshold), &)
    def assert_performance_logarithmic(threshold = 0.99, &) = assert_performance(validation_for_fit(:logarithmic, threshold), &)

    def validation_for_fit(curve, threshold)
      proc do |sizes, times|
        fit = case curve
              when :linear then fit_linear(sizes, times)
              when :power then fit_power(sizes, times)
              when :exponential then fit_exponential(sizes, times)
              else fit_logarithmic(sizes, times)
              end
        assert_operator fit[2], :>=, threshold
        fit
      end
    end

    # Each fit returns the curve's two coefficients, and the share of the variation that it explains.
    def fit_linear(xs, ys)
      a, b = least_squares(xs, ys)
      [a, b, fit_error(xs.zip(ys)) { a + b * it }]
    end

    def fit_logarithmic(xs, ys) = fit_linear(logarithms(xs), ys)

    def fit_exponential(xs, ys)
      a, b = least_squares(xs, logarithms(ys))
      [Math.exp(a), b, fit_error(xs.zip(ys)) { Math.exp(a + b * it) }]
    end

    def fit_power(xs, ys)
      a, b = least_squares(logarithms(xs), logarithms(ys))
      [Math.exp(a), b, fit_error(xs.zip(ys)) { Math.exp(a) * it**b }]
    end

    def fit_error(points)
      mean = points.sum { it[1] }.fdiv(points.size)
      1 - points.sum { |x, y| (yield(x) - y)**2 } / points.sum { |_, y| (y - mean)**2 }
    end

    def sigma(values, &) = values.sum(&)

    private

    def logarithms(values) = values.map { Math.log(it) }

    def least_squares(xs, ys)
      mean_x, mean_y = xs.sum.fdiv(xs.size), ys.sum.fdiv(ys.size)
      slope = xs.zip(ys).sum { |x, y| (x - mean_x) * (y - mean_y) } / xs.sum { (it - mean_x)**2 }
      [mean_y - slope * mean_x, slope]
    end
  end

  class BenchSpec < Benchmark
    class << self
      def bench(title, &) = define_method("bench_#{title.gsub(/\W+/, "_")}", &)
      def bench_range(&sizes) = sizes ? define_singleton_method(:bench_range, &sizes) : super()
      def bench_performance_constant(title, threshold = 0.99, &work) = bench(title) { assert_performance_constant(threshold) { instance_exec(it, &work) } }
      def bench_performance_linear(title, threshold = 0.99, &work) = bench(title) { assert_performance_linear(threshold) { instance_exec(it, &work) } }
      def bench_performance_power(title, threshold = 0.99, &work) = bench(title) { assert_performance_power(threshold) { instance_exec(it, &work) } }
      def bench_performance_exponential(title, threshold = 0.99, &work) = bench(title) { assert_performance_exponential(threshold) { instance_exec(it, &work) } }
      def bench_performance_logarithmic(title, threshold = 0.99, &work) = bench(title) { assert_performance_logarithmic(threshold) { instance_exec(it, &work) } }
    end
  end
end
