// Package engine finds a project's jobs, runs them, and has their graphs merged. It knows no
// library: those come as Plugins.
//
// Load reads every file of code, and parses those that a library claims, with the files
// that import them (imports.go). Package entry lists the places where jobs may start.
//
// # Running jobs until they agree
//
// A job reads what others write, but what it reads and writes is only known once it has
// run. So Evaluate runs each on a guess, and repeats four steps until nothing differs:
//
//  1. choose (choose.go) lists the jobs: all programs, and then each uncalled function
//     that none of those has reached. A job that has not run yet runs now, and sees
//     the outputs of at most a few neighbours. A task that repeats another is left out (repeats.go).
//  2. writersFirst (order.go) sorts them, so that writers come before their readers.
//  3. rerunStale (rerun.go) runs again, in waves on all cores, each job whose lookups
//     would now find other outputs. The SQL files follow, if they read a job's table.
//  4. updateEvidence solves what all jobs show of the sources with no schema, and marks
//     as stale the jobs that would now find a column in another source.
//
// The first round also takes step 4 before step 3, so that its reruns have a good guess of the evidence.
// A rerun may reach other functions or write other outputs, which can alter the list and
// its order. That calls for another round. Most projects need one or two. The last that
// is allowed runs the jobs one by one, so that each is right for that order even in a cycle.
//
// # Reuse
//
// An Evaluation keeps its runs (cache.go). The next one takes a run in place of the first
// guess, and marks it stale if its code has changed or the catalog answers one of its
// reads otherwise. The steps above then treat it as any other. So a recheck runs only
// the jobs that a change reaches, and gives the graph that a fresh evaluation would.
package engine
