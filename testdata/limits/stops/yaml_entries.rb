require "yaml"
text = "- []\n" * 2_000_000
loop { $kept = [$kept, YAML.load(text)] }
