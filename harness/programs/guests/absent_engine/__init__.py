"""What `import pypokerengine` finds where it is not installed: the players' base class alone."""
