#!/usr/bin/env ruby
# coding: US-ASCII
p __ENCODING__, ["a", "", "\xFF", "\u00e9"].map(&:encoding)
