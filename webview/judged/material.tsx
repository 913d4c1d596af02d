import { type ReactNode, useMemo } from 'react';
import { type Exchange, exchangeOf } from '../../src/records/exchange.js';
import { listOf, type RecordedInput, type ToolCall, type Turn } from '../../src/records/input.js';
import type { Criterion } from '../../src/records/verdict.js';
import { Icon } from '../controls/icon.js';
import { Section } from '../controls/layout.js';
import { dataText } from '../format.js';
import { MarkedText } from './marked-text.js';
import { marksOf } from './marks.js';

interface MaterialProps {
  input: RecordedInput;
  criteria: readonly Criterion[];
  active: number | undefined;
}

const speakers: Record<Turn['role'], [icon: string, name: string]> = {
  user: ['account', 'User'],
  assistant: ['hubot', 'Assistant'],
  system: ['gear', 'System'],
  developer: ['gear', 'Developer'],
  tool: ['tools', 'Tool'],
};

/** Everything that the judge was shown. */
export function Material({ input, criteria, active }: MaterialProps): ReactNode {
  const { turns, judged, marks } = useMemo(() => {
    const { earlier, reply, later } = exchangeToShow(input);
    const turns = [...earlier, ...reply, ...later];
    const judged = new Set(reply.filter(({ role }) => role === 'assistant'));
    const pieces = new Map(
      turns.flatMap((turn, at) => (judged.has(turn) ? [[`turn ${at}`, turn.content] as const] : [])),
    );
    const others = new Map(
      turns.flatMap((turn, at) => [
        [`turn ${at}`, turn.content] as const,
        ...(turn.toolCalls ?? []).flatMap((call, index) =>
          partsOf(call).map(([part, text]) => [`call ${at} ${index} ${part}`, text] as const),
        ),
      ]),
    );
    const places = { reply: pieces, sources: listOf(input.context), others };
    return { turns, judged, marks: marksOf(criteria, places) };
  }, [input, criteria]);
  const marked = (place: string, text: string): ReactNode => (
    <MarkedText text={text} marks={marks.get(place)} active={active} />
  );
  const sources = listOf(input.context);

  return (
    <>
      {turns.length > 0 && (
        <Section title="Conversation">
          <ol className="turns">
            {turns.map((turn, at) => (
              <li key={at} className="turn" data-judged={judged.has(turn) || undefined}>
                <div className="speaker">
                  <Icon name={speakers[turn.role][0]} />
                  {speakers[turn.role][1]}
                  {judged.has(turn) && <span className="muted">judged</span>}
                </div>
                {turn.toolCalls?.map((call, index) => (
                  <div key={index} className="tool-call">
                    <div className="with-icon">
                      {call.error === undefined ? (
                        <Icon name="tools" label="Tool call" />
                      ) : (
                        <Icon name="error" tone="fail" label="Failed tool call" />
                      )}
                      <code>{call.name}</code>
                    </div>
                    {partsOf(call).map(([part, text]) => (
                      <div key={part} className="tool-part">
                        <span className="muted">{part}</span>
                        <code className="words">{marked(`call ${at} ${index} ${part}`, text)}</code>
                      </div>
                    ))}
                  </div>
                ))}
                {(turn.content !== '' || !turn.toolCalls?.length) && (
                  <p className="words" dir="auto">
                    {marked(`turn ${at}`, turn.content)}
                  </p>
                )}
              </li>
            ))}
          </ol>
        </Section>
      )}
      {input.referenceAnswer !== undefined && (
        <Section title="Reference answer">
          <p className="words card" dir="auto">
            {input.referenceAnswer}
          </p>
        </Section>
      )}
      {sources.length > 0 && (
        <Section title={sources.length > 1 ? 'Sources' : 'Source'}>
          {sources.map((text, index) => (
            <p key={index} className="words card" dir="auto">
              {marked(`source ${index}`, text)}
            </p>
          ))}
        </Section>
      )}
    </>
  );
}

function partsOf({ input, output, error }: ToolCall): [part: string, text: string][] {
  return Object.entries({ input, output, error })
    .filter(([, value]) => value !== undefined)
    .map(([part, value]) => [part, dataText(value)]);
}

/** An input that the engine refused as ambiguous is still shown, turn for turn. */
function exchangeToShow(input: RecordedInput): Exchange {
  try {
    return exchangeOf(input);
  } catch {
    return {
      earlier: [...(input.conversation ?? []), { role: 'assistant', content: input.botResponse ?? '' }],
      reply: [],
      later: [],
    };
  }
}
