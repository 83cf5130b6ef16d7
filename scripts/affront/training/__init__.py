"""Making models: folds, augmentation, fitting, and the choice of system and threshold."""
