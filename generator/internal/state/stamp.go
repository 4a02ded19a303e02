package state

import (
	"encoding/binary"
	"time"
)

// A Stamp stands for the bytes that a file has now, and is had without reading
// them. It covers the time of the file's last change of any kind, which no
// program can set, so a copy or a restored file never has the stamp of its
// original. The zero Stamp stands for nothing.
type Stamp uint64

// Matches reports whether a file with this stamp has the bytes that it had with the earlier one.
func (s Stamp) Matches(earlier Stamp) bool { return s != 0 && s == earlier }

// A Stat is what the file system tells of a file.
type Stat struct {
	Size, ModTime int64

	changed int64 // zero where the system does not tell
	inode   uint64
}

// Stamp returns the file's stamp. It must be called before the file is read.
func (s Stat) Stamp() Stamp {
	// A file that is changed again within one tick of the system's clock keeps its times.
	tick := 50 * time.Millisecond
	if s.changed%int64(time.Second) == 0 {
		tick = 2 * time.Second
	}
	if s.changed == 0 || time.Since(time.Unix(0, s.changed)) < tick {
		return 0
	}
	key := KeyOf(s)
	return Stamp(binary.LittleEndian.Uint64(key[:]))
}
