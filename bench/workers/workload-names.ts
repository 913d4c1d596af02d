/** What `workloads.ts` can run. The runner imports this, and so needs no built package to type-check. */
export type Workload =
  | 'allAtOnce'
  | 'transcript'
  | 'sources'
  | 'statements'
  | 'requirements'
  | 'votes'
  | 'screenshot'
  | 'agentEvals'
  | 'agentTurns';
