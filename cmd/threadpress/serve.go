package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"strconv"
	"time"

	"github.com/spf13/cobra"
)

const (
	defaultPort = 8080
	portsToTry  = 20
)

func serveCommand() *cobra.Command {
	var port uint16
	command := &cobra.Command{
		Use:   "serve [SOURCE...]",
		Short: "Build, preview on 127.0.0.1, and rebuild on change",
		Long: `Build the site and show it on 127.0.0.1 as a static host would. When mail, the
config, a page or a template changes, the site is rebuilt and the browser reloads.
The files are the same as those of "build", and can be published as they are.

` + sourcesHelp,
		Example: `  threadpress serve
  threadpress serve list.mbox --port 4000`,
	}
	o := addOptions(command)
	command.Flags().Uint16VarP(&port, "port", "p", defaultPort, "the `port` to listen on; 0 takes any that is free")
	command.RunE = func(command *cobra.Command, sources []string) error {
		listener, err := listen(int(port), command.Flags().Changed("port"))
		if err != nil {
			return err
		}
		defer listener.Close()
		s := &previewLoop{options: o, sources: sources, preview: newPreview()}
		return s.serve(command.Context(), listener)
	}
	return command
}

// listen takes port or, unless the user chose it, the next that is free.
func listen(port int, chosen bool) (net.Listener, error) {
	for next := port; ; next++ {
		listener, err := net.Listen("tcp4", "127.0.0.1:"+strconv.Itoa(next))
		if err == nil {
			return listener, nil
		}
		if chosen || next == port+portsToTry {
			return nil, fmt.Errorf("%w; choose another port with --port", err)
		}
	}
}

// previewLoop is one run of serve: a series of builds, and the preview of the last.
type previewLoop struct {
	options *options
	sources []string
	preview *preview
	inputs  inputs
	// stdin keeps what "-" gave, which can be read only once.
	stdin bytes.Buffer
}

// serve returns when ctx ends, or if there is no site to show in the first place.
func (s *previewLoop) serve(ctx context.Context, listener net.Listener) error {
	if err := s.rebuild(ctx); err != nil {
		return err
	}
	server := &http.Server{Handler: s.preview, ReadHeaderTimeout: time.Minute}
	defer server.Close()
	ctx, fail := context.WithCancelCause(ctx)
	go func() { fail(server.Serve(listener)) }()
	fmt.Printf("Serving http://%s%s (Ctrl-C stops)\n", listener.Addr(), s.preview.current().root.EscapedPath())

	for s.inputs.awaitChange(ctx) {
		if err := s.rebuild(ctx); err != nil && ctx.Err() == nil {
			fmt.Fprintf(os.Stderr, "threadpress: %v\nStill serving; the next change is built again.\n", err)
			s.preview.failed(err)
		}
	}
	if err := context.Cause(ctx); !errors.Is(err, context.Canceled) {
		return err
	}
	return nil
}

// rebuild notes the state of each input before it reads it, so that a change
// made meanwhile brings another build.
func (s *previewLoop) rebuild(ctx context.Context) error {
	var configFile []string
	if s.options.usesSiteFolder(s.sources) {
		configFile = []string{s.options.configFile}
	}
	s.inputs.config = watch(configFile, nil)
	c, err := s.options.config(s.sources)
	if err != nil {
		s.inputs.site.changed()
		return err
	}
	s.inputs.site = watch(inputPatterns(c), []string{c.Output, c.CacheDir})
	c.Stdin = io.MultiReader(bytes.NewReader(s.stdin.Bytes()), io.TeeReader(c.Stdin, &s.stdin))
	result, err := build(ctx, c, s.options.quiet)
	if err == nil {
		s.preview.built(c.Output, c.BaseURL, result.Written+result.Deleted > 0)
	}
	return err
}
