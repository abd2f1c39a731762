// A JupyterLab extension that needs no bundler: it is a module-federation container written out.
// That leans on the loader's internals, so tests/course/test_browser.py watches over it.
(() => {
  const CPP = 'text/x-c++src';
  const CPP_CELL = /^\s*%%(ascendc\b|writefile\s.*\.(asc|cpp|h|hpp)[ \t]*(\n|$))/;

  function highlightCells(notebook) {
    const watched = new WeakSet();
    const watchNewCells = () => {
      for (const cell of notebook.model?.cells ?? []) {
        if (cell.type !== 'code' || watched.has(cell)) continue;
        watched.add(cell);
        // The notebook resets every cell's type when its kernel starts; we answer afterwards.
        const update = () => queueMicrotask(() => {
          if (cell.isDisposed) return;
          cell.mimeType = CPP_CELL.test(cell.sharedModel.getSource()) ? CPP : notebook.codeMimetype;
        });
        cell.contentChanged.connect(update);
        cell.mimeTypeChanged.connect(update);
        update();
      }
    };
    notebook.model.cells.changed.connect(watchNewCells);
    watchNewCells();
  }

  function activate(app, notebooks, languages) {
    // Otherwise a .asc file opens as a PGP key.
    languages.findByMIME(CPP).extensions.push('asc');
    app.docRegistry.addFileType({ name: 'ascendc', extensions: ['.asc'], mimeTypes: [CPP] });
    notebooks.forEach(panel => highlightCells(panel.content));
    notebooks.widgetAdded.connect((_, panel) => highlightCells(panel.content));
  }

  let sharedModules;
  const load = async name => (await Object.values(sharedModules[name])[0].get())();

  (window._JUPYTERLAB ??= {})['ascendc-lab'] = {
    init(scope) {
      sharedModules = scope;
    },
    async get() {
      const { INotebookTracker } = await load('@jupyterlab/notebook');
      const { IEditorLanguageRegistry } = await load('@jupyterlab/codemirror');
      const requires = [INotebookTracker, IEditorLanguageRegistry];
      const plugin = { id: 'ascendc-lab:highlighting', autoStart: true, requires, activate };
      return () => ({ __esModule: true, default: plugin });
    },
  };
})();
