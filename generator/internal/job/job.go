// Package job runs the pieces of work that write a site, and skips those whose
// files are in place already.
//
// A job's input is a plain value, and its cache key is that value's hash. The
// function that does the work gets nothing else that varies within a site, so a
// file cannot show what its key leaves out. Inputs are made just before they
// are needed and then dropped, so only a few are ever in memory.
package job

import (
	"context"
	"io"
	"reflect"

	"github.com/threadpress/threadpress/generator/internal/output"
	"github.com/threadpress/threadpress/generator/internal/state"
)

// A Job writes some of the site's files.
type Job struct {
	weight  int
	needs   []*Job
	prepare func() (state.Key, func(context.Context, *Output) error)
	key     state.Key // with result, once it has finished
	result  *Result
}

// New returns a job that calls run with what input returns, which must be a
// plain value in the sense of [state.KeyOf]. Jobs that do different work must
// have inputs of different types.
//
// weight is roughly how many messages the job reads, so that long ones can start first.
func New[Input any](weight int, input func() Input, run func(context.Context, Input, *Output) error) *Job {
	return &Job{weight: weight, prepare: func() (state.Key, func(context.Context, *Output) error) {
		in := typed[Input]{reflect.TypeFor[Input]().String(), input()}
		return state.KeyOf(in), func(ctx context.Context, out *Output) error { return run(ctx, in.value, out) }
	}}
}

// typed tells apart values of different types that have the same fields.
type typed[Value any] struct {
	name  string
	value Value
}

// After makes j wait for other jobs, so that it may read their files and notes.
func (j *Job) After(needs ...*Job) *Job {
	j.needs = append(j.needs, needs...)
	return j
}

// Note returns what a finished job left in [Output.Note], in this build or an earlier one.
func (j *Job) Note() []byte { return j.result.Note }

// wave is how many jobs must finish one after another before j can start.
func (j *Job) wave() (wave int) {
	for _, need := range j.needs {
		wave = max(wave, need.wave()+1)
	}
	return wave
}

// An Output takes the results of one job.
type Output struct {
	// Note is for the jobs that come after this one.
	Note []byte

	site    *output.Site
	batch   *output.Batch
	largest int64
	rewrite func(path string, data []byte) []byte
	leftOut []output.File
}

// Write stores one file of the site. It does not keep data.
// A file that the host would refuse is left out, and reported.
func (o *Output) Write(path string, data []byte) error {
	if o.rewrite != nil {
		data = o.rewrite(path, data)
	}
	if o.leavesOut(path, int64(len(data))) {
		return nil
	}
	return o.batch.Write(path, data)
}

// Stream is [Output.Write] for a download, which may be too large for memory and is never rewritten.
func (o *Output) Stream(path string, fill func(io.Writer) error) error {
	stream := o.batch.Stream()
	defer stream.Discard()
	if err := fill(stream); err != nil || o.leavesOut(path, stream.Size()) {
		return err
	}
	return stream.Store(path)
}

func (o *Output) leavesOut(path string, size int64) bool {
	tooLarge := o.largest > 0 && size > o.largest
	if tooLarge {
		o.leftOut = append(o.leftOut, output.File{Path: path, Size: size})
	}
	return tooLarge
}

// Copy writes to w a file of a job that this one comes after.
func (o *Output) Copy(w io.Writer, path string) error { return o.site.Copy(w, path) }

// A File is the input of a job that has only to store it.
type File struct {
	Path string
	Data []byte
}

// ForFile returns the job for a file that is cheaper to make than to describe.
func ForFile(path string, data []byte) *Job {
	return New(0, func() File { return File{path, data} }, func(_ context.Context, f File, out *Output) error {
		return out.Write(f.Path, f.Data)
	})
}
