// Says where a project's records were joined by a guess, or kept apart from a namesake's, and how to settle that.

import { say } from './dom.js';

/** @import { Metrics, Project } from './api.d.ts' */

/**
 * @param {Project} project
 * @param {Metrics} metrics
 */
export function showDoubts(project, { projects, settings_file: file = 'your settings' }) {
  const folders = project.guessed_folders ?? [];
  const namesakes = projects.filter(({ id, name }) => name === project.name && id !== project.id).map(({ label }) => label);
  const guessing = project.id === 'all' ? projects.filter((it) => it.guessed_folders?.length).map(({ label }) => label) : [];
  const same = `"same_projects": ${JSON.stringify([[project.name]])}`;
  const sentences = [
    guessing.length > 0 && `Some folders count under ${guessing.join(', ')} only by a guess. Choose a project to see which.`,
    folders.length > 0 && `A guess: this includes the records of ${folders.join(', ')}, by their name or place alone.`,
    folders.length > 0 && `To part them, add "separate_projects": ${JSON.stringify(folders)} to ${file}.`,
    folders.length > 0 && namesakes.length === 0 && `To confirm them, add ${same}.`,
    namesakes.length > 0 && `Counted apart from ${namesakes.join(' and ')}. If they are one project, add ${same} to ${file}.`,
  ];
  say('namesakes', sentences.filter(Boolean).join(' '));
}
