import { createContext, useContext, useState } from 'react';
import type { Session } from '../../src/records/messages.js';
import { useHostMessage } from './host.js';

const idle: Session = { trusted: false, busy: [] };

export const SessionContext = createContext(idle);

/** What the host allows, and what it is busy with. */
export function useSession(): Session {
  return useContext(SessionContext);
}

/** Follows the host's session, for the page's root to provide. */
export function useHostSession(): Session {
  const [session, setSession] = useState(idle);
  useHostMessage('session', setSession);
  return session;
}
