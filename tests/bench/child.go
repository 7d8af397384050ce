//go:build unix

package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
)

const roleVariable = "GAMEHOST_BENCH_ROLE"

// child is a copy of this program that plays the server or the clients. It answers each line of JSON with one,
// and exits when its input closes.
type child struct {
	role    string
	cmd     *exec.Cmd
	input   io.WriteCloser
	answers *json.Decoder
}

func startChild(ctx context.Context, role string) (*child, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	c := &child{role: role, cmd: exec.CommandContext(ctx, self)}
	c.cmd.Env, c.cmd.Stderr = append(os.Environ(), roleVariable+"="+role), os.Stderr
	input, inputErr := c.cmd.StdinPipe()
	output, outputErr := c.cmd.StdoutPipe()
	if err := errors.Join(inputErr, outputErr); err != nil {
		return nil, err
	}
	c.input, c.answers = input, json.NewDecoder(output)
	return c, c.cmd.Start()
}

func (c *child) ask(question, answer any) error {
	err := json.NewEncoder(c.input).Encode(question)
	if err == nil {
		err = c.answers.Decode(answer)
	}
	if err != nil {
		return fmt.Errorf("the %s process failed: %w", c.role, err)
	}
	return nil
}

func (c *child) stop() {
	_ = c.input.Close()
	_ = c.cmd.Wait() // a failure has shown in an answer already
}

// The questions that follow a child's first, which is its job.
const (
	askSample = "sample"
	askFreeze = "freeze"
	askState  = "state"
)

type job struct {
	Run     run
	Address string
}

// player is the side of a child that does the work. Its first answer says that it is ready.
type player interface {
	start(job) (answer any, err error)
	answer(question string) (any, error)
}

func playRole(role string) error {
	var p player = &clients{}
	if role == "server" {
		p = &server{}
	}
	questions, answers := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	var j job
	if err := questions.Decode(&j); err != nil {
		return err
	}
	answer, err := p.start(j)
	for err == nil {
		var question string
		if err = answers.Encode(answer); err != nil || questions.Decode(&question) != nil {
			break
		}
		answer, err = p.answer(question)
	}
	return err
}
