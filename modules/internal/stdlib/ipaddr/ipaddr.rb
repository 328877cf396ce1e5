class IPAddr
  include Comparable

  class Error < ArgumentError; end
  class InvalidAddressError < Error; end
  class AddressFamilyError < Error; end
  class InvalidPrefixError < InvalidAddressError; end

  IN4MASK = (1 << 32) - 1
  IN6MASK = (1 << 128) - 1

  def self.new_ntoh(bytes) = new(ntop(bytes))

  def self.ntop(bytes)
    case bytes.bytesize
    when 4 then bytes.bytes.join(".")
    when 16 then bytes.unpack1("H*").scan(/..../).join(":")
    else raise AddressFamilyError, "unsupported address family"
    end
  end

  attr_reader :family

  def initialize(address = "::", family = Socket::AF_UNSPEC)
    if String === address
      text, length = address.split("/", 2)
      parse(text.to_s)
      raise AddressFamilyError, "address family mismatch" unless family == Socket::AF_UNSPEC || family == @family
    else
      raise AddressFamilyError, "address family must be specified" if family == Socket::AF_UNSPEC
      raise AddressFamilyError, "unsupported address family: #{family}" unless [Socket::AF_INET, Socket::AF_INET6].include?(family)
      @family = family
      set(address.to_i)
    end
    @mask_addr = ones
    mask!(length) if length
  end

  def ipv4? = @family == Socket::AF_INET
  def ipv6? = @family == Socket::AF_INET6
  def to_i = @addr
  def hton = [to_i.to_s(16).rjust(bits / 4, "0")].pack("H*")
  def to_string = "#{spell(@addr)}#{@zone_id}"
  def netmask = spell(@mask_addr)
  def wildcard_mask = spell(ones ^ @mask_addr)
  def prefix = bits - (ones ^ @mask_addr).bit_length
  def cidr = "#{self}/#{prefix}"
  def as_json(*) = prefix == bits ? to_s : cidr
  def to_json(*) = %("#{as_json}")
  def inspect = "#<#{self.class}: #{ipv4? ? "IPv4" : "IPv6"}:#{to_string}/#{netmask}>"

  def to_s
    return to_string if ipv4?
    return "::#{"ffff:" if ipv4_mapped?}#{native}#{@zone_id}" if ipv4_mapped? || @addr >> 32 == 0 && @addr > 0xffff
    text = ":#{spell(@addr).gsub(/\b0{1,3}(?=\h)/, "")}:"
    zeros = text.scan(/(?::0){2,}:/).max_by(&:size)
    text = text.sub(zeros, "::") if zeros
    "#{text.sub(/\A:(?!:)/, "").sub(/(?<!:):\z/, "")}#{@zone_id}"
  end

  def zone_id = ipv6? ? @zone_id : raise(InvalidAddressError, "not an IPv6 address")

  def prefix=(length)
    raise InvalidPrefixError, "prefix must be an integer" unless Integer === length
    mask!(length)
  end

  def mask(length) = dup.mask!(length)
  def &(other) = with(@addr & coerce_other(other).to_i)
  def |(other) = with(@addr | coerce_other(other).to_i)
  def >>(count) = with(@addr >> count)
  def <<(count) = with((@addr << count) & ones)
  def ~ = with(@addr ^ ones)
  def +(offset) = with(@addr + offset)
  def -(offset) = with(@addr - offset)
  def succ = self + 1
  def to_range = self.class.new(begin_addr, family)..self.class.new(end_addr, family)

  def include?(other)
    other = coerce_other(other)
    other.family == family && begin_addr <= other.begin_addr && other.end_addr <= end_addr
  end
  alias === include?

  def <=>(other)
    other = coerce_other(other)
    @addr <=> other.to_i if other.family == family
  rescue Error, NoMethodError
    nil
  end

  def ==(other) = !other.nil? && (self <=> other) == 0
  def eql?(other) = self.class == other.class && hash == other.hash && self == other
  def hash = [@family, @addr, @mask_addr, @zone_id].hash

  def loopback? = native.ipv4? && !ipv4_compat? ? within?(0x7f, 8) : @addr == 1
  def link_local? = ipv4? || ipv4_mapped? ? within?(0xa9fe, 16) : @addr >> 118 == 0x3fa
  def private? = ipv4? || ipv4_mapped? ? within?(10, 8) || within?(0xac1, 12) || within?(0xc0a8, 16) : @addr >> 121 == 0x7e
  def ipv4_mapped? = ipv6? && @addr >> 32 == 0xffff
  def ipv4_compat? = ipv6? && @addr >> 32 == 0 && @addr > 1
  def native = ipv4_mapped? || ipv4_compat? ? self.class.new(@addr & IN4MASK, Socket::AF_INET) : self

  def ipv4_compat
    raise InvalidAddressError, "not an IPv4 address: #{@addr}" unless ipv4?
    self.class.new(@addr, Socket::AF_INET6).mask(96 + prefix)
  end

  def zone_id=(zone)
    raise InvalidAddressError, "not an IPv6 address" unless ipv6?
    raise InvalidAddressError, "invalid zone identifier for address" unless zone.nil? || zone.match?(/\A%\w+\z/)
    @zone_id = zone
  end

  def ipv4_mapped
    raise InvalidAddressError, "not an IPv4 address: #{@addr}" unless ipv4?
    self.class.new(0xffff << 32 | @addr, Socket::AF_INET6).mask(96 + prefix)
  end

  def reverse = ipv4? ? "#{to_s.split(".").reverse.join(".")}.in-addr.arpa" : ip6_arpa
  def ip6_arpa = "#{nibbles}.ip6.arpa"
  def ip6_int = "#{nibbles}.ip6.int"

  protected

  def begin_addr = @addr & @mask_addr
  def end_addr = @addr | (ones ^ @mask_addr)

  def set(number)
    raise InvalidAddressError, "invalid address: #{number}" unless number.between?(0, ones)
    @addr = number
    self
  end

  def mask!(length)
    if String === length
      raise InvalidPrefixError, "leading zeros in prefix" if length.match?(/\A0\d+\z/)
      length = length.match?(/\A\d+\z/) ? length.to_i : length_of(length)
    end
    raise InvalidPrefixError, "invalid length" unless length.between?(0, bits)
    @mask_addr = ones ^ (ones >> length)
    set(@addr & @mask_addr)
  end

  private

  def bits = ipv4? ? 32 : 128
  def ones = ipv4? ? IN4MASK : IN6MASK
  def with(number) = dup.set(number)
  def within?(network, length) = (@addr & IN4MASK) >> (32 - length) == network
  def coerce_other(other) = IPAddr === other ? other : String === other ? self.class.new(other) : self.class.new(other, family)
  def spell(number) = ipv4? ? [number].pack("N").bytes.join(".") : number.to_s(16).rjust(32, "0").scan(/..../).join(":")
  # CRuby names the address only if it has the shape of one.
  def invalid(text = "") = raise(InvalidAddressError, "invalid address: #{text}")

  def nibbles
    raise InvalidAddressError, "not an IPv6 address: #{@addr}" unless ipv6?
    spell(@addr).delete(":").reverse.chars.join(".")
  end

  def length_of(netmask)
    other = IPAddr.new(netmask)
    raise InvalidPrefixError, "address family is not same" unless other.family == family
    hosts = ones ^ other.to_i
    raise InvalidPrefixError, "invalid mask #{netmask}" unless hosts & (hosts + 1) == 0
    bits - hosts.bit_length
  end

  def parse(text)
    if text.include?(":")
      text = text[1..-2] if text.start_with?("[") && text.end_with?("]")
      @zone_id = text[/%\w+\z/]
      @family = Socket::AF_INET6
      @addr = parse_ipv6(text.delete_suffix(@zone_id.to_s))
    else
      @family = Socket::AF_INET
      @addr = parse_ipv4(text)
    end
  end

  def parse_ipv4(text)
    invalid unless text.match?(/\A\d+\.\d+\.\d+\.\d+\z/)
    text.split(".").inject(0) do |number, part|
      invalid(text) if part.to_i > 255
      raise InvalidAddressError, "zero-filled number in IPv4 address is ambiguous: #{text}" if part.match?(/\A0./)
      number << 8 | part.to_i
    end
  end

  def parse_ipv6(text)
    hexadecimal = text.sub(/(?<=:)\d+\.[\d.]+\z/) { |tail| parse_ipv4(tail).divmod(0x10000).map { |half| half.to_s(16) }.join(":") }
    head, tail = hexadecimal.split("::", 2).map { |side| side.split(":", -1) }
    groups = tail ? head + ["0"] * [8 - head.size - tail.size, 1].max + tail : head
    invalid unless groups.size == 8 && groups.all?(/\A\h{1,4}\z/)
    groups.inject(0) { |number, group| number << 16 | group.hex }
  end
end
