module Etc
  Passwd = Struct.new(:name, :passwd, :uid, :gid, :gecos, :dir, :shell)

  def self.getpwuid(uid = Process.uid)
    raise ArgumentError, "can't find user for #{uid}" unless uid == Process.uid
    Passwd.new(getlogin, "x", uid, Process.gid, "", Dir.home, "/bin/sh")
  end

  def self.getpwnam(name) = name == getlogin ? getpwuid : raise(ArgumentError, "can't find user for #{name}")
  def self.sysconfdir = "/etc"
  def self.systmpdir = "/tmp"

  def self.uname
    system = RbConfig::CONFIG["host_os"]
    { sysname: system == "mingw32" ? "Windows_NT" : system.capitalize, nodename: Socket.gethostname, release: "", version: "", machine: RUBY_PLATFORM[/\w+/] }
  end
end
