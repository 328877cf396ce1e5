(1..).lazy.select(&:negative?).first(1)
