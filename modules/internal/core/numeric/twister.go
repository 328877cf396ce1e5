package numeric

// The parameters of MT19937.
const (
	twisterWords  = 624
	twisterMiddle = 397
	twisterMatrix = 0x9908b0df
)

// twister is the Mersenne Twister of Matsumoto and Nishimura. The zero value
// gives only zeros.
type twister struct {
	state [twisterWords]uint32
	left  int // words of state that are still to be given out
}

func (t *twister) seedWord(seed uint32) {
	t.state[0], t.left = seed, 0
	for i := 1; i < twisterWords; i++ {
		t.state[i] = 1812433253*(t.state[i-1]^t.state[i-1]>>30) + uint32(i)
	}
}

// seedKey starts from a key of any length, lowest word first.
func (t *twister) seedKey(key []uint32) {
	t.seedWord(19650218)
	i := 1
	stir := func(factor, term uint32) {
		t.state[i] = (t.state[i] ^ (t.state[i-1]^t.state[i-1]>>30)*factor) + term
		if i++; i == twisterWords {
			t.state[0], i = t.state[twisterWords-1], 1
		}
	}
	for n := range max(twisterWords, len(key)) {
		stir(1664525, key[n%len(key)]+uint32(n%len(key)))
	}
	for range twisterWords - 1 {
		stir(1566083941, -uint32(i))
	}
	t.state[0] = 1 << 31
}

func (t *twister) next() uint32 {
	if t.left == 0 {
		for i := range t.state {
			y := t.state[i]&(1<<31) | t.state[(i+1)%twisterWords]&(1<<31-1)
			t.state[i] = t.state[(i+twisterMiddle)%twisterWords] ^ y>>1 ^ y&1*twisterMatrix
		}
		t.left = twisterWords
	}
	y := t.state[twisterWords-t.left]
	t.left--
	y ^= y >> 11
	y ^= y << 7 & 0x9d2c5680
	y ^= y << 15 & 0xefc60000
	return y ^ y>>18
}
