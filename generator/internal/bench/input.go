package main

import (
	"bufio"
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"

	"github.com/threadpress/threadpress/generator/internal/synth"
)

// newMessages is how many messages the update adds.
const newMessages = 100

// An input is the mbox under test.
type input struct {
	path     string
	size     int64
	messages int
	held     int   // how many of them the update adds
	heldFrom int64 // where those start
}

func generate(path string, seed uint64, n int) error {
	f, err := os.Create(path)
	if err != nil {
		return err
	}
	return errors.Join(synth.Write(f, seed, n), f.Close())
}

// smallAttachments is how many mails of the thread of attachments have a small one.
const smallAttachments = 30

// writeAttachments invents a thread whose every mail has a file of random bytes.
// The one in the middle is ten times as large as the others.
func writeAttachments(path string, small int64) error {
	f, err := os.Create(path)
	if err != nil {
		return err
	}
	out, random := bufio.NewWriter(f), rand.NewChaCha8([32]byte{})
	for i := range smallAttachments + 1 {
		fmt.Fprintf(out, "From mira@example.org Mon Jan  1 10:%02[1]d:00 2024\nFrom: mira@example.org\nSubject: Invented files\n"+
			"Date: 1 Jan 2024 10:%02[1]d:00 +0000\nMessage-ID: <%[1]d@example.org>\nReferences: <0@example.org>\n"+
			"Content-Type: multipart/mixed; boundary=b\n\n--b\n\nFile %[1]d.\n--b\n"+
			"Content-Type: application/octet-stream; name=file.bin\nContent-Transfer-Encoding: base64\n\n", i)
		left := small
		if i == smallAttachments/2 {
			left *= 10
		}
		for line := make([]byte, 57); left > 0; left -= int64(len(line)) {
			line = line[:min(int64(len(line)), left)]
			_, _ = random.Read(line) // it cannot fail
			fmt.Fprintln(out, base64.StdEncoding.EncodeToString(line))
		}
		fmt.Fprint(out, "--b--\n\n")
	}
	return errors.Join(out.Flush(), f.Close())
}

// readInput finds the messages of an mbox, which also brings it into the page cache.
func readInput(path string) (input, error) {
	f, err := os.Open(path)
	if err != nil {
		return input{}, err
	}
	defer f.Close()
	in := input{path: path}
	var starts [newMessages]int64 // of the last messages, as a ring
	r := bufio.NewReaderSize(f, 1<<20)
	for afterBlank := true; !errors.Is(err, io.EOF); {
		var line []byte
		line, err = r.ReadSlice('\n')
		if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, bufio.ErrBufferFull) {
			return input{}, err
		}
		if afterBlank && bytes.HasPrefix(line, []byte("From ")) {
			starts[in.messages%newMessages] = in.size
			in.messages++
		}
		afterBlank = string(line) == "\n" || string(line) == "\r\n"
		in.size += int64(len(line))
	}
	if in.messages < 2 {
		return input{}, fmt.Errorf("%s holds fewer than two messages; give an uncompressed mbox", path)
	}
	in.held = min(newMessages, in.messages/2)
	in.heldFrom = starts[(in.messages-in.held)%newMessages]
	return in, nil
}

// appendTo appends the input's bytes from start to end to a file.
func (in input) appendTo(path string, start, end int64) error {
	src, err := os.Open(in.path)
	if err != nil {
		return err
	}
	defer src.Close()
	dst, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o644)
	if err != nil {
		return err
	}
	_, err = io.Copy(dst, io.NewSectionReader(src, start, end-start))
	return errors.Join(err, dst.Close())
}
