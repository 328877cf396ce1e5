(1..).lazy.map { "x" * 10_000 }.chunk_while { true }.first
