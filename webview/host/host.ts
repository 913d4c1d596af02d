import { useEffectEvent, useLayoutEffect } from 'react';
import { type HostMessage, hostMessageSchema, type PageMessage } from '../../src/records/messages.js';
import { fileHost } from './file-host.js';

/** The other end of the page: VS Code, or the data in an exported file. */
export interface Host {
  postMessage(message: PageMessage): void;
  getState(): unknown;
  setState(state: unknown): void;
}

declare function acquireVsCodeApi(): Host;

const listeners = new Set<(message: HostMessage) => void>();

function deliver(data: unknown): void {
  const json: unknown = data instanceof Uint8Array ? JSON.parse(new TextDecoder().decode(data)) : data;
  const message = hostMessageSchema.safeParse(json).data;
  if (message) for (const listener of listeners) listener(message);
}

/** An exported file shows everything and changes nothing. */
export const readOnly = document.getElementById('root')?.dataset.page === 'file';
export const host = readOnly ? fileHost(deliver) : acquireVsCodeApi();
if (!readOnly) window.addEventListener('message', (event) => deliver(event.data));

export function post(message: PageMessage): void {
  host.postMessage(message);
}

export function useHostMessage<Type extends HostMessage['type']>(
  type: Type,
  handle: (message: Extract<HostMessage, { type: Type }>) => unknown,
): void {
  const onMessage = useEffectEvent((message: HostMessage) => {
    if (message.type === type) handle(message as Extract<HostMessage, { type: Type }>);
  });
  useLayoutEffect(() => {
    const listener = (message: HostMessage): void => onMessage(message);
    listeners.add(listener);
    return () => void listeners.delete(listener);
  }, []);
}
