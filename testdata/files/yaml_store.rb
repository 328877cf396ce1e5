require "yaml/store"

store = YAML::Store.new("store.yml")
p(store.transaction do
  store["runs"] = store.fetch("runs", 0) + 1
  store[:tags] = %w[a b]
end)
store.transaction { store["runs"] = 100; store.abort }
store.transaction { store[:tags] << "c"; store.commit; store.delete(:tags) }
store.transaction(true) { p store.keys, store["runs"], store.key?(:tags) }
puts File.read(store.path)

[
  -> { store["runs"] },
  -> { store.transaction(true) { store["runs"] = 2 } },
  -> { store.transaction { store.fetch("none") } },
  -> { store.transaction { store.transaction { } } }
].each do |misuse|
  misuse.call
rescue PStore::Error => e
  puts e.message
end
