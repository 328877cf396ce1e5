# Only the patterns of addresses. A script looks up no names.
class Resolv
  class ResolvError < StandardError; end

  octet = /0|1\d{0,2}|2(?:[0-4]\d?|5[0-5]?|[6-9])?|[3-9]\d?/
  groups = /(?:\h{1,4}(?::\h{1,4})*)?/

  class IPv4; end
  class IPv6; end
  IPv4::Regex256 = octet
  IPv4::Regex = /\A(#{octet})\.(#{octet})\.(#{octet})\.(#{octet})\z/
  IPv6::Regex = /\A(?:(?:\h{1,4}:){7}\h{1,4}|#{groups}::#{groups}|(?:(?:\h{1,4}:){6}|#{groups}::(?:\h{1,4}:)*)\d+\.\d+\.\d+\.\d+|(?i:fe80)(?:(?::\h{1,4}){7}|(?::\h{1,4})*::#{groups})%[-\w.~]+)\z/
  AddressRegex = /#{IPv4::Regex}|#{IPv6::Regex}/
end
