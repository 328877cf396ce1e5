require "pstore"
require "yaml/store"

Item = Struct.new(:name, :at)
[PStore.new("a.store"), YAML::Store.new("a.yml")].each do |store|
  p store.transaction(true) { store.keys }
  store.transaction { store[:items] = store.instance_of?(PStore) ? [Item.new("é", Time.utc(2020))] : ["é"] }
  store.transaction { store[:lost] = 1; store.abort }
  store.transaction { store["kept"] = 2; store.commit; store[:late] = 3 }
  (store.transaction { store[:failed] = 1; raise "no" }) rescue p $!
  store.ultra_safe = true
  store.transaction { store["kept"] += 1 }
  p store.transaction(true) { [store.keys, store[:items], store.fetch("kept"), store.fetch(:none, 0)] }
  [-> { store[:a] }, -> { store.transaction(true) { store[:a] = 1 } }, -> { store.transaction { store.transaction {} } }].each do |misuse|
    misuse.call
  rescue PStore::Error => e
    puts e.message
  end
end
p Marshal.load(File.binread("a.store")).keys, Dir["a.*"].sort
puts File.read("a.yml")
