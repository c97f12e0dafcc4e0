"""The measures of accuracy. They import nothing of docbeam, so they judge every tool alike."""
