"""`course exam`: printed papers, answer keys and LMS quizzes from the question bank."""
