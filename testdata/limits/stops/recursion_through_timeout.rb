require "timeout"
def dive = Timeout.timeout(100) { dive }
dive
