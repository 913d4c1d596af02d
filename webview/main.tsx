import '@vscode/codicons/dist/codicon.css';
import './styles/base.css';
import './styles/file-theme.css';
import './styles/controls.css';
import './styles/layout.css';
import './styles/judged.css';
import './styles/calibration.css';
import './styles/review.css';
import './styles/phone.css';
import './host/no-eval.js';
import { type ReactNode, useEffect } from 'react';
import { createRoot } from 'react-dom/client';
import { messageOf } from '../src/records/errors.js';
import { post } from './host/host.js';
import { SessionContext, useHostSession } from './host/session.js';
import { LabelsPage } from './labels/labels-page.js';
import { ReportPage } from './report-page.js';

const root = document.getElementById('root') as HTMLElement;

function App(): ReactNode {
  const session = useHostSession();
  useEffect(() => post({ type: 'ready' }), []);
  return (
    <SessionContext value={session}>
      {root.dataset.page === 'labels' ? <LabelsPage /> : <ReportPage />}
    </SessionContext>
  );
}

createRoot(root, {
  // React would leave a blank page.
  onUncaughtError(error) {
    document.body.textContent = `Judge Lens could not draw this page: ${messageOf(error)}. Close it and open it again.`;
  },
}).render(<App />);
