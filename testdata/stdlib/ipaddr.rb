def try
  p yield
rescue StandardError, NotImplementedError => e
  puts "#{e.class}: #{e.message}"
end

require "ipaddr"
%w[192.168.1.77/24 10.0.0.1 172.31.0.0/255.255.0.0 127.0.0.2 169.254.1.1 8.8.8.8/0 :: ::1 ::2 fe80::1%eth0 [fc00::]/7 ::ffff:10.2.3.4 ::1.2.3.4 1:0:0:2:0:0:0:3 1:0:2:3:4:5:6:7 10:0:0:A0:: 2001:db8::/32].each do |text|
  a = IPAddr.new(text)
  p [a, a.to_s, a.to_i, a.prefix, a.cidr, a.private?, a.loopback?, a.link_local?, a.ipv4_mapped?, a.to_range.last.to_s, a.reverse, a.hton, a.wildcard_mask, a.native.to_s]
end
["1.2.3", "", ":::", "1::2::3", "1:2:3:4:5:6:7", "1.2.3.4\n", "g::", "1.2.3.4/x"].each { |text| try { IPAddr.new(text) rescue $!.class } }
["1.2.3.256", "01.2.3.4", "1.2.3.4/33", "1.2.3.4/255.0.255.0", "1.2.3.4/08", 5].each { |text| try { IPAddr.new(text) } }
net = IPAddr.new("10.0.0.0/30")
p net.include?("10.0.0.3"), net.include?(IPAddr.new("10.0.0.0/8")), net === "::1", net.to_range.map(&:to_s), net == "10.0.0.0", net == "x", net <=> IPAddr.new("::1")
p net.succ, net | 5, net & "255.0.0.0", ~net, net << 8, net.mask(4), net.ipv4_mapped.to_s, IPAddr.new(258, Socket::AF_INET), IPAddr.new_ntoh(net.hton), [net, net.dup].uniq.size
%w[1.2.3 host ::g 1.2.3.256 1.2.3.4/x].each { p((IPAddr.new(it) rescue $!)) }
p IPAddr.new("1.2.3.4").ipv4_compat, IPAddr.new("fe80::1").tap { it.zone_id = "%eth0" }.to_s
require "resolv"
%w[1.2.3.4 1.2.3.256 01.2.3.4 ::1 1::2::3 ::ffff:1.2.3.4 fe80::1%eth0 host].each { p [it.match?(Resolv::IPv4::Regex), it.match?(Resolv::IPv6::Regex)] }
