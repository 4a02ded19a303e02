package fetch

import (
	"errors"
	"net/http"
	"slices"
)

// maxSetbacks is how many files in a row may fail before the fault is taken to
// be the server's, which is then left alone.
const maxSetbacks = 5

// setbacks are the files that a transfer could not get. They fail the run, and
// are asked for again in the next. But one file that stays broken on the server
// must not keep back all that come after it.
type setbacks struct {
	failures []error
	inARow   int
}

// note takes the outcome of one file, of which nothing may be staged if err is
// not nil. It returns an error if the transfer is to stop.
func (s *setbacks) note(err error) error {
	if err == nil {
		s.skip()
		return nil
	}
	if !slices.ContainsFunc(s.failures, func(known error) bool { return known.Error() == err.Error() }) {
		s.failures = append(s.failures, err)
	}
	if s.inARow++; s.inARow >= maxSetbacks || !isOfOneFile(err) {
		return s.err()
	}
	return nil
}

// skip is for a file that is already held. It ends a row of failures, which
// would otherwise be made of the broken files of a whole archive.
func (s *setbacks) skip() { s.inARow = 0 }

// err joins the failures so far.
func (s *setbacks) err() error { return errors.Join(s.failures...) }

// A damagedError is for a file that arrived whole and cannot be unpacked.
type damagedError struct{ error }

// isOfOneFile reports whether the server may well send other files after err.
func isOfOneFile(err error) bool {
	_, damaged := errors.AsType[damagedError](err)
	_, moved := errors.AsType[redirectError](err)
	return damaged || moved || isAbsent(err) || statusOf(err) == http.StatusInternalServerError ||
		errors.Is(err, errNotAsked) || errors.Is(err, errTooLarge) || errors.Is(err, errCutShort)
}
