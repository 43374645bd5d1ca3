! The constants of the CrayPat interface, for fixed and free form.
      integer PAT_STATE_OFF, PAT_STATE_ON, PAT_STATE_QUERY
      parameter (PAT_STATE_OFF=0, PAT_STATE_ON=1, PAT_STATE_QUERY=2)
      integer PAT_API_FAIL, PAT_API_OK
      parameter (PAT_API_FAIL=0, PAT_API_OK=1)
