package capture

import "encoding/binary"

const adlerModulus = 65521

// adler is the Adler-32 sums of a piece of data, counted from zero. Unlike those
// of hash/adler32 they can be joined, and they take a fraction of the time.
type adler struct{ a, b, length uint64 }

// then is the sums of s's data followed by next's.
func (s adler) then(next adler) adler {
	return adler{(s.a + next.a) % adlerModulus, (s.b + s.a*next.length + next.b) % adlerModulus, s.length + next.length}
}

// adlerOf sums up to 100 MB, past which b could overflow.
func adlerOf(data []byte) adler {
	// Over a block, the sums of each of a word's bytes fit lanes of 16 bits.
	const block, lanes = 128, 0x00ff00ff00ff00ff
	s := adler{length: uint64(len(data))}
	for ; len(data) >= block; data = data[block:] {
		var even, odd, evenRun, oddRun uint64
		for words := data[:block]; len(words) >= 16; words = words[16:] {
			first, second := binary.LittleEndian.Uint64(words), binary.LittleEndian.Uint64(words[8:])
			even, odd = even+first&lanes, odd+first>>8&lanes
			evenRun, oddRun = evenRun+even, oddRun+odd
			even, odd = even+second&lanes, odd+second>>8&lanes
			evenRun, oddRun = evenRun+even, oddRun+odd
		}
		// The runs weigh each byte as if it were the first of its word.
		both := even + odd
		late := 2*(both>>16&0xffff) + 4*(both>>32&0xffff) + 6*(both>>48) + sumLanes(odd)
		s.b += block*s.a + 8*(sumLanes(evenRun)+sumLanes(oddRun)) - late
		s.a += sumLanes(both)
	}
	for _, value := range data {
		s.a += uint64(value)
		s.b += s.a
	}
	return adler{s.a % adlerModulus, s.b % adlerModulus, s.length}
}

func sumLanes(v uint64) uint64 {
	const halves = 0x0000ffff0000ffff
	v = v&halves + v>>16&halves
	return v&0xffffffff + v>>32
}
