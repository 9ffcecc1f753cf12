// Package slurm fills a cache on a shared folder with Slurm job arrays.
package slurm

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// attempts is how many times a shard is submitted before giving up.
const attempts = 3

// Cluster submits arrays and waits for them.
type Cluster struct {
	// Dir is a shared folder for the tasks' logs.
	Dir string
	// Tasks is the most in one array. The cluster's limits may lower it.
	Tasks int
	// KeepGoing lets the other shards finish when one is given up.
	KeepGoing bool
	// Log, if set, is told of each submission.
	Log func(message string)
}

// Array is work that is cut into shards, each of which one task computes.
type Array struct {
	// Steps names the work in messages.
	Steps []string
	// Command runs a shard when `--shard I/N` is added to it.
	Command []string
	Resources
	// Units is the most shards that the work can be cut into. With OneEach it is cut into so many,
	// however many arrays that takes.
	Units   int
	OneEach bool
	// Missing returns the shards, from 1 to count and in order, that the cache lacks.
	// It is called often, so it can report progress.
	Missing func(count int) []int
}

// Resources are what each task asks for. Zero values but CPUs leave it to the cluster.
type Resources struct {
	Partition, Time, Memory string
	CPUs, GPUs              int
}

// batch is an array on its way through the cluster.
type batch struct {
	Array
	count int
	tries map[int]int    // by shard
	logs  map[int]string // of each shard's last try
	job   *job           // nil if none is queued
}

// wave is the state of one Run.
type wave struct {
	*Cluster
	batches []*batch
	logs    string
	room    int // the most tasks that sbatch is thought to take at once
}

// Run returns once no array lacks a shard. If ctx ends, or it fails, it cancels its jobs.
func (c *Cluster) Run(ctx context.Context, arrays []Array) error {
	size, err := arraySize(ctx, c.Tasks)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(c.Dir, 0o777); err != nil {
		return err
	}
	logs, err := os.MkdirTemp(c.Dir, "logs-")
	if err != nil {
		return err
	}

	w := wave{Cluster: c, logs: logs, room: size}
	for _, a := range arrays {
		b := &batch{Array: a, count: min(a.Units, size), tries: map[int]int{}, logs: map[int]string{}}
		if a.OneEach {
			b.count = a.Units
		}
		w.batches = append(w.batches, b)
	}

	err = w.run(ctx)
	for _, b := range w.queued() {
		err = errors.Join(err, b.job.cancel(ctx))
	}
	if err != nil {
		return err
	}
	return os.RemoveAll(logs)
}

func (w *wave) queued() []*batch {
	return slices.DeleteFunc(slices.Clone(w.batches), func(b *batch) bool { return b.job == nil })
}

func (w *wave) run(ctx context.Context) error {
	for {
		var failures error
		for _, b := range w.batches {
			if b.job != nil {
				continue
			}

			open, failure := w.triage(b)
			failures = errors.Join(failures, failure)
			if failure != nil && !w.KeepGoing {
				return failure
			}
			if err := w.submit(ctx, b, open); err != nil {
				return err
			}
		}

		if len(w.queued()) == 0 {
			return failures
		}
		if err := w.wait(ctx); err != nil {
			return err
		}
	}
}

// triage returns the missing shards that have tries left, and an error for any that have none.
func (w *wave) triage(b *batch) (open []int, failure error) {
	var spent []int
	for _, shard := range b.Missing(b.count) {
		if b.tries[shard] < attempts {
			open = append(open, shard)
		} else {
			spent = append(spent, shard)
		}
	}
	if spent == nil {
		return open, nil
	}

	log, _ := os.ReadFile(filepath.Join(w.logs, b.logs[spent[0]])) // a task that never started has none
	return open, fmt.Errorf("after %d submissions, %d of %d shards of %s still lack cells; "+
		"check that the nodes share the program, the project and the cache, "+
		"and that any describe prints the same on them. "+
		"The logs are in %s, and that of shard %d ends:\n%s",
		attempts, len(spent), b.count, strings.Join(b.Steps, ", "), w.logs, spent[0],
		bytes.TrimSpace(log[max(0, len(log)-3000):]))
}

// submit queues as many of the shards as the cluster takes. That may be none, while other jobs of the wave are queued.
func (w *wave) submit(ctx context.Context, b *batch, shards []int) error {
	for len(shards) > 0 {
		shards = shards[:min(len(shards), w.room)]
		submitted, err := submit(ctx, b.Array, w.logs, shards, b.count)
		isFull := err != nil && submitLimit.MatchString(err.Error())
		switch {
		case isFull && len(w.queued()) > 0:
			return nil
		case isFull && len(shards) > 1:
			w.room = len(shards) / 2
			continue
		case err != nil:
			return err
		}

		b.job = &submitted
		for task, shard := range shards {
			b.tries[shard]++
			b.logs[shard] = fmt.Sprintf("%s_%d.log", submitted.id, task)
		}
		if w.Log != nil {
			w.Log(fmt.Sprintf("Slurm job %s: submitted %d of %d shards of %s",
				submitted.id, len(shards), b.count, strings.Join(b.Steps, ", ")))
		}
		break
	}
	return nil
}

// wait returns when a job has left the queue. It asks less and less often, up to
// every 30 seconds, to spare the controller, and outlasts a few failed answers.
func (w *wave) wait(ctx context.Context) error {
	const patience = 10
	failures := 0
	for pause := 200 * time.Millisecond; ; pause = min(pause*5/4, 30*time.Second) {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pause):
		}

		for _, b := range w.queued() {
			isQueued, err := b.job.isQueued(ctx)
			switch {
			case err != nil && failures == patience:
				return err
			case err != nil:
				failures++
			case isQueued:
				failures = 0
				b.Missing(b.count) // only so that it reports progress
			default:
				b.job = nil
				return nil
			}
		}
	}
}
