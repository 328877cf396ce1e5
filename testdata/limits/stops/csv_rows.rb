require "csv"
CSV.generate { |csv| loop { csv << ["x" * 1_000] } }
