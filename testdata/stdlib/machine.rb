require "socket"
require "etc"

p Socket.gethostname.empty?, Etc.uname[:nodename] == Socket.gethostname, Socket::AF_INET, SocketError.superclass
p Etc.getpwuid.uid == Process.uid, Etc.getpwnam(Etc.getpwuid.name).dir == Dir.home, (Etc.getpwnam("no such user") rescue $!)
before = Process.times
p Process.times.utime >= before.utime, before.to_a.map(&:class)
