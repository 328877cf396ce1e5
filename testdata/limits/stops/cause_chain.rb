error = nil
loop { error = (raise "again", cause: error rescue $!) }
