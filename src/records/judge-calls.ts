export const matcherNames = ['toPassRubric', 'toScoreAtLeast', 'toBeGroundedIn', 'toMatchImage'] as const;

/** The calls that resolve to a judgement. */
export const judgeCalls: readonly string[] = [...matcherNames, 'runAgentEval', 'judgeResponse'];
