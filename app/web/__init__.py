"""HTTP: one blueprint a job, assembled by `factory.create_app`."""
