kept = []
loop { kept << :"#{kept.size}#{"x" * 10_000}".to_proc }
